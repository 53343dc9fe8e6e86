course: Machine Learning
# instructor: Your name
# date: Spring term
seed: 1

topics: [generalization, regularization]

# Students get nothing that comes after this meeting.
# publish_through: prediction

# Name a deck here to put its answers in the student copy.
release_answers: []

# Each meeting skips the closing summary of the one before, which its recap would only repeat.
meetings:
  - name: prediction
    title: Predicting what a client will say
    minutes: 50
    reserve: 8
    through: summary-prediction
    fallback: knn

  - name: scoring
    title: Scoring a model
    minutes: 50
    reserve: 8
    through: summary-scoring
    fallback: pipeline-code
    runway: flexibility
    skip: [summary-prediction]

  - name: bias-variance
    title: Bias and variance
    minutes: 50
    reserve: 8
    through: summary-bias
    fallback: population
    runway: learning-code
    skip: [summary-scoring]
    # stopped_at: population

  - name: diagnosis
    title: Diagnosing a model
    minutes: 50
    reserve: 8
    through: summary-diagnosis
    fallback: learning-code
    runway: validation
    skip: [summary-bias]

  - name: selection
    title: Choosing a model
    minutes: 50
    reserve: 8
    through: summary-selection
    fallback: three-roles
    skip: [summary-diagnosis]

  - name: leaks
    title: Leakage, shift and the final test
    minutes: 50
    reserve: 8
    through: summary-leaks
    fallback: forward
    skip: [summary-selection]

  - name: estimators
    title: Underfitting and overfitting
    minutes: 50
    reserve: 8
    through: summary-curves
    fallback: degree-curve
    runway: dartboard
    skip: [summary-leaks]

  - name: sampling
    title: Judging an estimator
    minutes: 50
    reserve: 8
    through: summary-sampling
    fallback: bootstrap-code
    skip: [summary-curves]

  - name: penalties
    title: Ridge and the lasso
    minutes: 50
    reserve: 8
    through: summary-penalties
    fallback: lasso-code
    skip: [summary-sampling]

  - name: priors
    title: Priors, and large networks
    minutes: 50
    reserve: 8
    through: summary-priors
    fallback: early-stopping
    skip: [summary-penalties]
