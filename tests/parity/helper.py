SIZES = [3, 1, 2]
