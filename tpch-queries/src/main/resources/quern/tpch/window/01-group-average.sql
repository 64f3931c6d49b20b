SELECT count(*) AS n, sum(o_totalprice) AS total
FROM (SELECT o_totalprice, avg(o_totalprice) OVER (PARTITION BY o_custkey) AS average FROM orders) t
WHERE o_totalprice > average
