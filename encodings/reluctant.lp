% Decide on the attributes before anything else, and leave each out unless that fails.
% Under --heuristic=Domain, no proper subset of a set that is found is a solution too.
% Add --enum-mode=domRec to list all such sets.

#heuristic chosen(A) : attribute(A). [1,false]
