course: Tiny course
instructor: The instructor
seed: 3
topics: [first, second]
meetings:
  - name: monday
    minutes: 15
    reserve: 3
    through: ask
    fallback: plot
    runway: steps
  - name: friday
    minutes: 20
    reserve: 4
    through: last
