author: The teaching team
format:
  revealjs:
    footer: "Term {{< var term >}}"
    slide-number: true
