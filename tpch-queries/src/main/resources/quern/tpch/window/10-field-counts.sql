SELECT kind, count(*) AS n, sum(l_quantity) AS quantity
FROM (SELECT l_quantity,
             CASE WHEN cnt = count(*) OVER (PARTITION BY l_orderkey) THEN 'only'
                  WHEN cnt = max(cnt) OVER (PARTITION BY l_orderkey) THEN 'leading'
                  ELSE l_returnflag END AS kind
      FROM (SELECT l_orderkey, l_quantity, l_returnflag,
                   count(*) OVER (PARTITION BY l_orderkey, l_shipmode) AS cnt
            FROM lineitem) counted) t
GROUP BY kind
