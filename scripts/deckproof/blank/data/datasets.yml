# Each name here can be an experiment's argument, and arrives as a pandas DataFrame.
seedlings:
  file: seedlings.csv
  label: Made-up example data   # printed under every figure that rests on this file
