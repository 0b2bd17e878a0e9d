% Prefer the set of least cost. For the smallest set, let every attribute cost 1.

#minimize { W,A : chosen(A), cost(A,W) }.
