name: talking-head
description: A talk to the camera without its pauses and fillers, with even sound, punch-ins and captions.
inputs:
  source: { type: file }
  pause: { type: number, default: 0.5, description: "The longest pause that stays, in seconds" }
  fillers: { type: bool, default: false, description: Keeps each "um" }
  punch_ins: { type: bool, default: true }
  denoise: { type: bool, default: false, description: "Takes out noise, and any music with it" }
  stabilise: { type: bool, default: false }
  key: { type: text, default: "", description: The colour of a green or a blue screen }
  backdrop: { type: file, default: "", description: A picture in that screen's place }
  name: { type: text, default: "", description: For the name strap }
  role: { type: text, default: "" }
  music: { type: file, default: "" }
  reframe: { type: text, default: auto, description: "auto, center or blur" }
  subtitles: { type: file, default: "", description: "Your own SRT or VTT, in place of transcribing" }
  glossary: { type: list, default: [], description: "Names to spell right: NAME, or HEARD=NAME" }
  language: { type: text, default: "", description: "That of the recording, such as en; else it is found" }
  model: { type: text, default: "", description: "A Whisper checkpoint; else whisper-base" }
  transcriber: { type: text, default: "", description: "A provider to transcribe with, or auto" }
  captions: { type: text, default: words, description: "words, lines or none" }
  look: { type: text, default: "", description: "Of the captions: highlight, pop, boxed or plain" }
  style: { type: text, default: bold }
  accent: { type: text, default: "", description: A brand colour }
  logo: { type: file, default: "" }
stages:
  - name: recording
    pipeline: read-recording
    with:
      source: "{{ source }}"
      subtitles: "{{ subtitles }}"
      glossary: "{{ glossary }}"
      language: "{{ language }}"
      model: "{{ model }}"
      transcriber: "{{ transcriber }}"
      needs_picture: true
      hesitations: true

  - name: steady
    when: "{{ stabilise }}"
    tool: stabilise
    with: { file: "{{ source }}" }

  - name: talk
    skill: pipelines/talking-head/talk-director
    produces: talk
    with:
      recording: "{{ recording }}"
      source: "{{ steady or source }}"
      pause: "{{ pause }}"
      fillers: "{{ fillers }}"
      punch_ins: "{{ punch_ins }}"
      name: "{{ name }}"
      role: "{{ role }}"
      reframe: "{{ reframe }}"
      profile: "{{ settings.profile }}"
      scene: { level: true, denoise: "{{ denoise }}", key: "{{ key }}", backdrop: "{{ backdrop }}" }
      film:
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        captions: { mode: "{{ captions }}", look: "{{ look }}" }
        music: "{{ music }}"
    review_focus:
      - Nothing is dropped that the speaker does not say again or take back

  - name: video
    pipeline: cut
    with: { source: "{{ steady or source }}", edit: "{{ talk.edit }}", files: "{{ recording.files }}", report: "{{ talk.report }}" }
