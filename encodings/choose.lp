% Choose a set of attributes within the limits. Every program starts with this file.
%
%   attribute(A)   A may be chosen
%   name(A,N)      optional: A is shown as reduct(N), and not as its bare number
%   required(A)    optional: A must be chosen
%   max_size(K)    optional: at most K are chosen
%   cost(A,W)      optional: A costs the integer W
%   max_cost(K)    optional: the chosen ones cost at most K together

#defined attribute/1. #defined name/2. #defined required/1.
#defined max_size/1. #defined cost/2. #defined max_cost/1.

{ chosen(A) } :- attribute(A).

:- required(A), not chosen(A).
:- max_size(K), #count { A : chosen(A) } > K.
:- max_cost(K), #sum { W,A : chosen(A), cost(A,W) } > K.

reduct(N) :- chosen(A), name(A,N).

#show reduct/1.
#show A : chosen(A), not name(A,_).
