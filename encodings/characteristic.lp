% The characteristic relation of an incomplete table (Nguyễn, 2010), under two sets of
% attributes: "all" of them, and those that are "chosen".
%
%   cell(X,A,V)    object X has the value V for attribute A; "?" is lost, "*" is do-not-care
%   class(X,D)     object X has the decision D
%   vague(X)       optional: X has too many missing cells, for extended characteristic sets
%   pair(X,Y)      optional: compare only these pairs, since the others cannot matter

#defined cell/3. #defined class/2. #defined vague/1. #defined pair/2.

object(X) :- class(X,_).

set(all; chosen).
uses(all,A)    :- cell(_,A,_).
uses(chosen,A) :- chosen(A).

every_pair    :- not pair(_,_).
compared(X,Y) :- every_pair, object(X), object(Y).
compared(X,Y) :- pair(X,Y).

conflict(X,Y) :- compared(X,Y), class(X,D), not class(Y,D).

% A separates X from Y. The relation is directed: a lost cell of Y differs from every value.
separates(A,X,Y) :- compared(X,Y), cell(X,A,V), V != "?", V != "*",
                                   cell(Y,A,W), W != "*", W != V.

apart(B,X,Y) :- uses(B,A), separates(A,X,Y).

% An object that says almost nothing does not make a clear one uncertain.
removed(X,Y) :- conflict(X,Y), vague(Y), not vague(X), not apart(all,X,Y).

% Y is in the characteristic set K_B(X).
k(B,X,X) :- set(B), object(X).
k(B,X,Y) :- set(B), compared(X,Y), not apart(B,X,Y), not removed(X,Y).

% K_B(X) lies inside the class of X.
certain(B,X) :- set(B), object(X), not k(B,X,Y) : conflict(X,Y).
