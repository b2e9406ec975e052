# A recording to try the pipelines on, for whoever has none at hand.
id: episode
scenes:
  - { type: photo, file: ../demo/art/tea.svg, say: "Welcome back to the show, and thanks for listening. Today we have three questions from the kitchen table." }
  - type: photo
    file: ../demo/art/harbour.svg
    say: >-
      Have you ever wondered why there are two tides a day? The moon pulls hardest on the side of the ocean that faces it.
      It pulls least on the far side, where the water is left behind. That makes two bulges of water, and the earth turns
      through both of them. Every harbour in the world keeps time with the moon.
  - type: photo
    file: ../demo/art/dunes.svg
    say: >-
      Did you know that a sand dune can sing? When dry sand slides down a steep slope, the grains begin to move in step.
      The whole face of the dune then shakes like the skin of a drum. Travellers once believed that the desert was full
      of voices.
  - type: photo
    file: ../demo/art/ridge.svg
    say: >-
      Here is the secret to climbing a mountain without getting tired. Walk so slowly that you can always hold a
      conversation. Beginners rush the first hour, and then they stop every hundred steps. The slowest walker usually
      reaches the top first.
