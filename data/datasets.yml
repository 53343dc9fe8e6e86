bank:
  file: bank-additional-full.csv
  label: Bank data
  citation: Moro, Rita and Cortez (2014), Bank Marketing, UCI Machine Learning Repository
  licence: CC BY 4.0
  url: https://archive.ics.uci.edu/static/public/222/bank+marketing.zip
  fingerprint: 41188x21-d36d344087fb0428-6b2ccfbdc48ac71f
