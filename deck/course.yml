course: Machine Learning
# instructor: Your name
# date: Spring term
seed: 1

topics: [generalization, regularization]

# Students get nothing that comes after this meeting.
# publish_through: prediction

# Name a deck here to put its answers in the student copy.
release_answers: []

meetings:
  - name: prediction
    title: Predicting what a client will say
    minutes: 50
    reserve: 8
    opening: 1
    through: holdout
    fallback: baseline
    runway: flexibility

  - name: bias-variance
    title: Bias and variance
    minutes: 50
    reserve: 8
    opening: 5
    through: levers
    fallback: population
    runway: three-roles
    # stopped_at: population

  - name: selection
    title: Choosing a model and testing it
    minutes: 50
    reserve: 8
    opening: 5
    through: final-test
    fallback: refit

  - name: estimators
    title: Every fit is an estimator
    minutes: 50
    reserve: 8
    opening: 5
    through: ask-both
    fallback: estimator-terms
    runway: wearing-out

  - name: penalties
    title: Validation, penalties and priors
    minutes: 50
    reserve: 8
    opening: 5
    through: priors
    fallback: ask-lambda
