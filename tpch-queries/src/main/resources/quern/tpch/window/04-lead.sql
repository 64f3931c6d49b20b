SELECT count(*) AS n, count(next_date) AS with_next, min(next_date) AS earliest, max(next_date) AS latest
FROM (SELECT min(o_orderdate) OVER (
               PARTITION BY o_custkey ORDER BY o_orderdate
               RANGE BETWEEN INTERVAL '1' DAY FOLLOWING AND UNBOUNDED FOLLOWING) AS next_date
      FROM orders) t
