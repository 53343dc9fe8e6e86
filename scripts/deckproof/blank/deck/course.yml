course: My course
seed: 1                  # every random number in the course follows from this

meetings:
  - name: first-meeting
    minutes: 20
    reserve: 3
    through: example/closing  # the slide where you plan to stop
    # stopped_at: we-measured-some-seedlings  # after class, say where you really stopped
