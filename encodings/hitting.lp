% The chosen attributes hit every clause of the discernibility function.
%
%   clause(C)      C is a clause
%   member(C,A)    attribute A is in clause C

#defined clause/1. #defined member/2.

:- clause(C), not chosen(A) : member(C,A).
