# Each name here can be an experiment's argument, and arrives as a pandas DataFrame.
seedlings:
  file: seedlings.csv
  label: Made-up example data   # its credit, under each plot from figures/ that rests on it
