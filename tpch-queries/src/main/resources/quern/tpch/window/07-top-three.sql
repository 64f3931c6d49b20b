SELECT count(*) AS n, sum(o_totalprice) AS total
FROM (SELECT o_totalprice, rank() OVER (PARTITION BY o_clerk ORDER BY o_totalprice DESC) AS place
      FROM orders) t
WHERE place <= 3
