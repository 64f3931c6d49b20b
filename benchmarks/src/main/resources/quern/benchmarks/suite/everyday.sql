-- 01-few-groups
SELECT country, device, count(*) AS n, sum(revenue) AS revenue, avg(load_seconds) AS load, max(duration_ms) AS longest
FROM events GROUP BY country, device ORDER BY country, device;

-- 02-many-groups
SELECT user_id, count(*) AS n, sum(duration_ms) AS duration
FROM events GROUP BY user_id ORDER BY duration DESC, user_id LIMIT 10;

-- 03-several-keys
SELECT user_id, region_id, status, count(*) AS n, avg(duration_ms) AS duration
FROM events GROUP BY user_id, region_id, status ORDER BY n DESC, user_id, region_id, status LIMIT 10;

-- 04-short-strings
SELECT search_phrase, country, count(*) AS n
FROM events WHERE search_phrase IS NOT NULL
GROUP BY search_phrase, country ORDER BY n DESC, search_phrase, country LIMIT 10;

-- 05-long-strings
SELECT url, count(*) AS n, sum(revenue) AS revenue
FROM events GROUP BY url ORDER BY n DESC, url LIMIT 10;

-- 06-distinct
SELECT count(DISTINCT user_id) AS users FROM events;

-- 07-distinct-groups
SELECT region_id, count(DISTINCT user_id) AS users
FROM events GROUP BY region_id ORDER BY users DESC, region_id LIMIT 10;

-- 08-distinct-many
SELECT device, count(DISTINCT user_id) AS users, count(DISTINCT search_phrase) AS phrases,
       count(DISTINCT region_id) AS regions, sum(duration_ms) AS duration
FROM events GROUP BY device ORDER BY device;

-- 09-like-ends
SELECT count(*) AS n, sum(duration_ms) AS duration
FROM events WHERE url LIKE 'http://www.%' OR url LIKE '%.pdf';

-- 10-like-contains
SELECT count(*) AS n, min(title) AS title FROM events WHERE url LIKE '%coffee%';

-- 11-like-parts
SELECT count(*) AS n
FROM events WHERE url LIKE '%/product/%hotel%.html' OR (title LIKE '% 20_5 |%' AND title NOT LIKE '%news%');

-- 12-ilike
SELECT country, count(*) AS n FROM events WHERE title ILIKE '%WEATHER%' GROUP BY country ORDER BY country;

-- 13-regex-match
SELECT count(*) AS n
FROM events WHERE regexp_like(url, '/(video|forum)/[a-z]+-(news|music|games)-[0-9]{6,}');

-- 14-regex-extract
SELECT regexp_extract(url, '^https?://(?:www[.])?([^/]+)/', 1) AS host, count(*) AS n
FROM events GROUP BY 1 ORDER BY n DESC, host LIMIT 10;

-- 15-regex-replace
SELECT regexp_replace(title, ' [0-9]* ?[|] [A-Za-z]+$', '') AS topic, count(*) AS n
FROM events WHERE device = 'desktop' GROUP BY 1 ORDER BY n DESC, topic LIMIT 10;

-- 16-string-parts
SELECT split_part(url, '/', 4) AS section, count(*) AS n, avg(length(url)) AS size,
       sum(instr(url, '?')) AS marks, max(substring(url, 9, 12)) AS host
FROM events GROUP BY 1 ORDER BY section;

-- 17-string-edits
SELECT upper(left(title, 3)) AS start, count(*) AS n,
       max(concat(lower(country), ':', replace(trim(title), ' ', '_'))) AS slug
FROM events GROUP BY 1 ORDER BY n DESC, start LIMIT 10;

-- 18-date-parts
SELECT month(event_time) AS m, hour(event_time) AS h, count(*) AS n, sum(day(event_time)) AS days
FROM events WHERE minute(event_time) < 45 GROUP BY 1, 2 ORDER BY m, h;

-- 19-date-buckets
SELECT CAST(date_trunc('week', event_time) AS DATE) AS week, count(*) AS n,
       count(DISTINCT CAST(event_time AS DATE)) AS days, sum(revenue) AS revenue
FROM events GROUP BY 1 ORDER BY week;

-- 20-casts
SELECT max(CAST(event_time AS STRING)) AS latest, sum(length(CAST(user_id AS STRING))) AS digits,
       sum(CAST(right(CAST(duration_ms AS STRING), 2) AS INT)) AS ends
FROM events WHERE device = 'desktop';

-- 21-case
SELECT CASE WHEN status >= 400 THEN 'error' WHEN duration_ms < 1000 THEN 'bounce'
            WHEN load_seconds > 3 THEN 'slow' ELSE 'read' END AS kind,
       count(*) AS n, sum(CASE WHEN country IN ('DE', 'FR', 'ES', 'IT') THEN coalesce(revenue, 0) ELSE 0 END) AS europe
FROM events GROUP BY 1 ORDER BY kind;

-- 22-top-numbers
SELECT event_id, load_seconds FROM events ORDER BY load_seconds DESC, event_id LIMIT 100;

-- 23-top-strings
SELECT title, event_id FROM events ORDER BY title, event_id LIMIT 100;

-- 24-top-wide
SELECT event_id, user_id, country, device, region_id, status, url, title, search_phrase, duration_ms, load_seconds, revenue
FROM events WHERE status = 200 ORDER BY duration_ms DESC, event_id LIMIT 20;

-- 25-sort-numbers
SELECT place, duration_ms, user_id, event_id
FROM (SELECT *, row_number() OVER (ORDER BY duration_ms, user_id, event_id) AS place FROM events) t
WHERE place % 9973 = 0 ORDER BY place;

-- 26-sort-strings
SELECT place, title, event_id
FROM (SELECT *, row_number() OVER (ORDER BY title, event_id) AS place FROM events) t
WHERE place % 9973 = 0 ORDER BY place;

-- 27-rank
SELECT country, sum(place) AS places, max(place) AS last_place
FROM (SELECT country, rank() OVER (PARTITION BY country ORDER BY duration_ms DESC) AS place FROM events) t
GROUP BY country ORDER BY country;

-- 28-lag
SELECT count(earlier) AS returns, sum(abs(duration_ms - earlier)) AS change
FROM (SELECT duration_ms, lag(duration_ms) OVER (PARTITION BY user_id ORDER BY event_time, event_id) AS earlier
      FROM events) t;

-- 29-running-moving
SELECT sum(running) AS running, avg(moving) AS moving
FROM (SELECT sum(revenue) OVER (PARTITION BY region_id ORDER BY event_id) AS running,
             avg(duration_ms) OVER (PARTITION BY region_id ORDER BY event_id
                                    ROWS BETWEEN 20 PRECEDING AND CURRENT ROW) AS moving
      FROM events) t;

-- 30-top-of-groups
SELECT count(*) AS n, sum(duration_ms) AS duration, sum(event_id) AS ids
FROM (SELECT duration_ms, event_id,
             row_number() OVER (PARTITION BY region_id ORDER BY duration_ms DESC, event_id) AS place
      FROM events) t
WHERE place <= 3;

-- 31-percentiles
SELECT median(duration_ms) AS duration,
       percentile_cont(0.9) WITHIN GROUP (ORDER BY load_seconds) AS p90,
       percentile_cont(0.99) WITHIN GROUP (ORDER BY load_seconds) AS p99
FROM events;

-- 32-group-medians
SELECT region_id, median(load_seconds) AS load, percentile_cont(0.95) WITHIN GROUP (ORDER BY duration_ms) AS p95
FROM events GROUP BY region_id ORDER BY load DESC, region_id LIMIT 20;
