scenes:
  - type: photo
    file: ../demo/art/ridge.svg
    layers:
      - { type: section_title, number: 2, text: The climb }
      - { type: lower_third, name: North ridge, role: "2,340 m" }
      - { type: logo, file: art/mark.svg }
      - { type: progress_bar }

  - type: photo
    file: ../demo/art/dunes.svg
    layers:
      - { type: section_title, number: 128, text: "Everything that we learned from a year of keeping the harbour open through the stormiest winter on record" }
      - { type: lower_third, name: "Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen", role: "Measured at the outer breakwater between the first of October and the last day of March, in all weathers" }
      - { type: progress_bar, position: bottom }

  - type: photo
    file: ../demo/art/harbour.svg
    layers:
      - { type: hook, text: "Why are there two tides a day?" }
