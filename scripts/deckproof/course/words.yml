# The words that the build adds to a deck or its reading page. A topic's `language` can replace any,
# as `deckproof-KEY`.
recap:
  en: What we found last time
  de: Was wir zuletzt gesehen haben
  es: Lo que vimos la última vez
  fr: Ce que nous avons vu la dernière fois
  it: Che cosa abbiamo visto l’ultima volta
  nl: Wat we vorige keer zagen
  pt: O que vimos da última vez
simulation: {en: Simulation, es: Simulación, it: Simulazione, nl: Simulatie, pt: Simulação}
illustration: {en: Illustration, es: Ilustración, it: Illustrazione, nl: Illustratie, pt: Ilustração}
data-from: {en: Data from, de: Daten aus, es: Datos de, fr: Données de, it: Dati da, nl: Gegevens uit, pt: Dados de}
and: {en: and, de: und, es: y, fr: et, it: e, nl: en, pt: e}
correct: {en: Correct, de: Richtig, es: Correcto, it: Corretto, nl: Juist, pt: Correto}
answer: {en: Answer, de: Antwort, es: Respuesta, fr: Réponse, it: Risposta, nl: Antwoord, pt: Resposta}
index: {en: All lectures, de: Alle Vorlesungen, es: Todas las clases, fr: Tous les cours, it: Tutte le lezioni, nl: Alle colleges, pt: Todas as aulas}
as-page: {en: Read as a page, de: Als Seite lesen, es: Leer como página, fr: Lire en continu, it: Leggi come pagina, nl: Lees als pagina, pt: Ler como página}
as-slides: {en: Slides, de: Folien, es: Diapositivas, fr: Diapositives, it: Diapositive, nl: Dia’s}
previous: {en: Back, de: Zurück, es: Anterior, fr: Précédent, it: Indietro, nl: Vorige, pt: Anterior}
next: {en: Next, de: Weiter, es: Siguiente, fr: Suivant, it: Avanti, nl: Volgende, pt: Próximo}
ink: {en: Ink from class, de: Tafelanschrieb, es: Notas de clase, fr: Notes du cours, it: Appunti della lezione, nl: Aantekeningen, pt: Anotações da aula}
board: {en: Board, de: Tafel, es: Pizarra, fr: Tableau, it: Lavagna, nl: Bord, pt: Quadro}
how:
  en: Press → or swipe to go on
  de: Weiter mit → oder Wischen
  es: Pulsa → o desliza para seguir
  fr: Appuyez sur → ou balayez pour continuer
  it: Premi → o scorri per continuare
  nl: Druk op → of veeg om verder te gaan
  pt: Pressione → ou deslize para continuar
