SELECT count(*) AS n, count(previous) AS with_previous, sum(abs(o_totalprice - previous)) AS moved
FROM (SELECT o_totalprice,
             lag(o_totalprice) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS previous
      FROM orders) t
