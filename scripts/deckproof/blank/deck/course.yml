course: My course
seed: 1                  # every random number in the course follows from this
# publish_through: first-meeting  # students get nothing that comes later
# release_answers: [first-meeting]
# release_notebooks: [first-meeting]

meetings:
  - name: first-meeting
    minutes: 20
    reserve: 3
    through: example     # where you plan to stop: a topic, or a slide's id
    # stopped_at: 3      # after class, the number of the last slide that you showed
