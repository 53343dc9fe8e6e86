lang: de
format:
  revealjs:
    theme: [serif, own.scss]
    css: own.css
    incremental: true
    smaller: true
    width: 1600
    height: 900
