% Of each family, one set stays unhit. A required attribute is taken out of the function
% before solving, and the rest of its clauses form a family: it must stay needed for one.
%
%   spare(F,S,A)   attribute A is in set S of family F

#defined spare/3.

family(F,S) :- spare(F,S,_).
spoilt(F,S) :- spare(F,S,A), chosen(A).

:- family(F,_), spoilt(F,S) : family(F,S).
