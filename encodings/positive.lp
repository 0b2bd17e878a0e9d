% Preserve the positive region: a certain object stays apart from those of other classes.
% This derives the clauses for hitting.lp and irredundant.lp from characteristic.lp.

clause((X,Y))   :- certain(all,X), conflict(X,Y), apart(all,X,Y).
member((X,Y),A) :- clause((X,Y)), separates(A,X,Y).
