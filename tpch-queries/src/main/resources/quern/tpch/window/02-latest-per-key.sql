SELECT o_orderpriority, count(*) AS n, sum(o_totalprice) AS total
FROM (SELECT o_orderpriority, o_totalprice, o_orderdate,
             max(o_orderdate) OVER (PARTITION BY o_custkey) AS latest
      FROM orders) t
WHERE o_orderdate = latest
GROUP BY o_orderpriority
