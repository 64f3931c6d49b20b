SELECT count(*) AS n, sum(cardinality(priorities)) AS listed
FROM (SELECT array_agg(o_orderpriority) OVER (PARTITION BY o_custkey) AS priorities FROM orders) t
WHERE array_contains(priorities, '1-URGENT')
