% Preserve the concept positive region: the union of the characteristic sets that lie inside
% a class. It builds on characteristic.lp.
%
% With "*", the region can grow when an attribute is dropped, so it is checked both ways. For the
% same reason, a set may have a preserving subset though no single attribute can be dropped.
% So the reducts come from reluctant.lp, and not from irredundant.lp.

positive(B,Y) :- certain(B,X), k(B,X,Y).

:- positive(all,Y), not positive(chosen,Y).
:- positive(chosen,Y), not positive(all,Y).
