# The ids are those of details/ID/sentences.txt.
scenes:
  - { type: stat, sentence: 3, words: two tides, value: 2, label: tides a day }
  - { type: title, sentence: 8, words: sand, text: A dune can sing }
  - { type: photo, sentence: 12, words: secret, file: ../demo/art/tea.svg, label: Take your time }
