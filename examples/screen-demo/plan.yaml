title: Your first batch
scenes:
  - { type: title, intent: name the result, text: Your first batch, say: Two commands turn a sheet into videos. }
  - type: terminal
    intent: show where the files come from
    steps: [{ command: reelmill init shop }, { command: cd shop }]
    say: The first writes a film and a sheet to start from.
  - type: terminal
    intent: show the result
    steps: [{ command: reelmill run film.yaml --rows rows.csv, output: "ok  kettle\nok  lamp\nok  throw" }]
    say: The second makes a video for each row.
