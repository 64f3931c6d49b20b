-- The launcher runs this once in an empty folder, to archive the classes that common statements load.
CREATE TABLE sales AS
SELECT id, id % 10 AS shop, CAST(id AS DECIMAL(15, 2)) AS price, id / 7 AS share,
       'item ' || id AS item, DATE '2024-01-01' + CAST(id % 100 AS INT) AS day
FROM range(1000);

CREATE TEMPORARY VIEW shops AS SELECT * FROM VALUES (1, 'north'), (2, 'south') AS t(shop, region);

SELECT region, year(day) AS year, count(*), count(DISTINCT item), sum(price * (1 - 0.1)), avg(share),
       max(day), sum(CASE WHEN item LIKE '%1%' THEN 1 ELSE 0 END)
FROM sales s JOIN shops USING (shop)
WHERE day BETWEEN DATE '2024-01-01' AND DATE '2024-01-01' + INTERVAL 3 MONTHS
  AND shop IN (1, 2, 3)
  AND EXISTS (SELECT 1 FROM sales other WHERE other.shop = s.shop AND other.id <> s.id)
  AND price > (SELECT min(price) FROM sales)
GROUP BY ALL
ORDER BY 3 DESC
LIMIT 10;

WITH ranked AS (SELECT *, row_number() OVER (PARTITION BY shop ORDER BY price) AS place FROM sales)
SELECT item, region FROM ranked LEFT JOIN shops ON ranked.shop = shops.shop WHERE place = 1
UNION ALL
SELECT substr(item, 1, 2), NULL FROM sales WHERE id < 2
ORDER BY item;

COPY sales TO 'sales.csv';
SELECT shop, sum(price) FROM 'sales.csv' GROUP BY shop ORDER BY shop;

COPY sales TO 'sales.json';
SELECT * FROM 'sales.json' LIMIT 1;

COPY sales TO 'sales.parquet';
CREATE TEMPORARY VIEW stored USING parquet OPTIONS (path 'sales.parquet');
SELECT a.shop, count(*), sum(a.price), avg(b.share), min(a.item)
FROM stored a JOIN 'sales.parquet' b ON a.id = b.id + 1
WHERE a.day >= DATE '2024-02-01' AND b.price < 500 AND b.item <> 'none'
GROUP BY a.shop;
SELECT count(*) FROM 'sales.parquet';
