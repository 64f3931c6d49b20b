SELECT count(*) AS n, max(running) AS highest, sum(running) AS total
FROM (SELECT sum(o_totalprice) OVER (PARTITION BY o_clerk ORDER BY o_orderdate) AS running FROM orders) t
