SELECT count(*) AS n, max(shipped) AS highest, sum(shipped) AS total
FROM (SELECT sum(l_quantity) OVER (
               PARTITION BY l_suppkey ORDER BY l_shipdate
               RANGE BETWEEN INTERVAL '30' DAY PRECEDING AND CURRENT ROW) AS shipped
      FROM lineitem
      WHERE l_shipdate >= DATE '1997-01-01') t
