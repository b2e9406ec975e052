name: localization-dub
description: A video with its own voice and subtitles for each language, with every line fitted to its slot.
inputs:
  source: { type: file }
  languages: { type: list, default: [], description: "Codes, such as de; fr; pt-BR" }
  translations: { type: files, default: [], description: "Your own subtitles, each named after its language, as de.srt" }
  voices: { type: list, default: [], description: "LANGUAGE=VOICE, for each that is to have another" }
  voice_provider: { type: text, default: "", description: "Without it, the voices are local ones" }
  original: { type: bool, default: false, description: Keeps the speaker's voice softly underneath }
  lip_sync: { type: bool, default: false, description: Has a provider move the speaker's lips }
  subtitles: { type: file, default: "", description: "Your own SRT or VTT, in place of transcribing" }
  glossary: { type: list, default: [], description: "Names to spell right: NAME, or HEARD=NAME" }
  language: { type: text, default: "", description: "That of the recording, such as en; else it is found" }
  model: { type: text, default: "", description: "A Whisper checkpoint; else whisper-base" }
  transcriber: { type: text, default: "", description: "A provider to transcribe with, or auto" }
  captions: { type: text, default: lines, description: "words, lines or none" }
  look: { type: text, default: "", description: "Of the captions: highlight, pop, boxed or plain" }
  style: { type: text, default: corporate }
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

  - name: wanted
    produces: languages
    with:
      recording: "{{ recording }}"
      languages: "{{ languages }}"
      translations: "{{ translations }}"
      voices: "{{ voices }}"
      voice_provider: "{{ voice_provider }}"

  - name: dubs
    pipeline: dub
    each: "{{ wanted.dubs }}"
    with:
      source: "{{ source }}"
      recording: "{{ recording }}"
      parts: "{{ wanted.parts }}"
      into: "{{ item }}"
      glossary: "{{ glossary }}"
      original: "{{ original }}"
      lip_sync: "{{ lip_sync }}"
      style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
      captions: { mode: "{{ captions }}", look: "{{ look }}" }
