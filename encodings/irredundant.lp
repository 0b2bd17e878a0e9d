% Each chosen attribute has a clause that it alone hits, so none can be dropped.
% With hitting.lp, there is one answer set per reduct.

hit_twice(C) :- clause(C), #count { A : chosen(A), member(C,A) } >= 2.

:- chosen(A), hit_twice(C) : member(C,A).
