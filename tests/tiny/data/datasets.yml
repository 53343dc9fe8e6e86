pets:
  file: pets.csv
  label: Pet data
  citation: A made-up survey
