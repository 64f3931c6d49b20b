-- Web events, in DuckDB's SQL. Every value is a hash of the row's number, so the table is the same
-- on every run. The last statement gives the rows.

-- The k-th random number of row i, from 0 up to 1.
CREATE MACRO uniform(i, k) AS (hash(i * 64 + k) >> 11) / 9007199254740992.0::DOUBLE;

-- A rank from 1 up to n, whose chance falls as 1 / rank.
CREATE MACRO zipf(i, k, n) AS floor(pow(n, uniform(i, k)))::BIGINT;

CREATE MACRO pick(i, k, choices) AS choices[zipf(i, k, len(choices) + 1)];

CREATE MACRO syllable(n) AS
  'bcdfghklmnprstvz'[n % 16 + 1] || 'aeiou'[n // 16 % 5 + 1] || ['', 'n', 'r', ''][n // 80 % 4 + 1];

-- The most frequent words are real, and a few of them are not ASCII.
CREATE MACRO word_of_rank(n) AS coalesce(
  ['news', 'best', 'shop', 'video', 'free', 'home', 'music', 'weather', 'travel', 'games', 'photo',
   'review', 'cheap', 'hotel', 'recipe', 'sport', 'garden', 'phone', 'market', 'coffee', 'school',
   'winter', 'guide', 'ticket', 'café', 'münchen', 'погода', '天気'][n],
  syllable(n * 7) || syllable(n // 3) || if(n % 3 = 0, '', syllable(n // 320)));

CREATE MACRO word(i, k) AS word_of_rank(zipf(i, k, 50000));

CREATE MACRO capital(text) AS upper(text[1]) || text[2:];

CREATE TABLE pages AS
SELECT page,
       pick(page, 30, ['https://www.', 'https://', 'http://www.', 'http://'])
         || site || pick(site_rank, 31, ['.com', '.org', '.net', '.de', '.io'])
         || '/' || pick(page, 32, ['article', 'product', 'search', 'video', 'forum', 'account'])
         || '/' || word(page, 33) || '-' || word(page, 34) || '-' || hash(page) % 10000000
         || pick(page, 35, ['.html', '', '?ref=' || word(page, 36) || '&page=' || page % 20, '.pdf']) AS url,
       capital(word(page, 33)) || ' ' || word(page, 34) || ' ' || word(page, 37)
         || if(page % 3 = 0, ' ' || (1990 + page % 37), '') || ' | ' || capital(site) AS title
FROM (SELECT range AS page, zipf(page, 38, 20000) AS site_rank,
             syllable(site_rank * 11) || syllable(site_rank // 5) || syllable(site_rank // 320) AS site
      FROM range(1, ${rows} // 5));

CREATE TABLE phrases AS
SELECT range AS phrase,
       word(phrase, 40) || ' ' || word(phrase, 41) || if(phrase % 2 = 0, ' ' || word(phrase, 42), '') AS search_phrase
FROM range(1, ${rows} // 10);

SELECT i AS event_id,
       TIMESTAMP '2025-01-01' + to_seconds(i * 31500000 // ${rows} + (uniform(i, 0) * 3600)::INT) AS event_time,
       (hash(zipf(i, 1, ${rows} * 5)) >> 8)::BIGINT AS user_id,
       pick(i, 2, ['US', 'IN', 'DE', 'BR', 'GB', 'FR', 'JP', 'CA', 'ES', 'IT', 'MX', 'AU', 'NL', 'PL', 'SE', 'NG']) AS country,
       pick(i, 3, ['phone', 'desktop', 'tablet', 'tv']) AS device,
       zipf(i, 4, 5000)::INT AS region_id,
       pick(i, 5, [200, 200, 200, 200, 304, 302, 404, 500]) AS status,
       url,
       title,
       search_phrase,
       (pow(uniform(i, 6), 4) * 600000)::INT AS duration_ms,
       if(uniform(i, 7) < 0.05, NULL, -ln(1 - uniform(i, 8)) * 1.5) AS load_seconds,
       if(uniform(i, 9) < 0.7, NULL, pow(uniform(i, 10), 3) * 2000)::DECIMAL(12, 2) AS revenue
FROM (SELECT range AS i, zipf(i, 11, ${rows} // 5) AS page,
             if(uniform(i, 12) < 0.25, zipf(i, 13, ${rows} // 10), 0) AS phrase
      FROM range(${rows}))
LEFT JOIN pages USING (page)
LEFT JOIN phrases USING (phrase)
ORDER BY i
