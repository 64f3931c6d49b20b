SELECT count(*) AS n, sum(l_extendedprice) AS total
FROM (SELECT l_extendedprice, min(l_extendedprice) OVER (PARTITION BY l_partkey) AS cheapest
      FROM lineitem) t
WHERE l_extendedprice = cheapest
