"""What an instructor is most likely to change. A claim that no longer holds will stop the build."""

QUERY_AGE = 40  # at which the disjoint training sets are compared
RARE_AGE = 65  # at which a wide neighbourhood misleads
SETS = 25  # disjoint training sets
SET_KS = [5, 50, 500]  # the three numbers of neighbours that they use

NEIGHBOURHOOD_AGE, NEIGHBOURS = 27, 20  # in the first picture of KNN
