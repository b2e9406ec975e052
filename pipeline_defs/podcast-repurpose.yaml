name: podcast-repurpose
description: Audiograms, quote cards, chapters and show notes from an episode's audio or video.
inputs:
  source: { type: file }
  show: { type: text, default: "", description: The podcast's name }
  title: { type: text, default: "", description: The episode's }
  speaker: { type: text, default: "", description: For the quote cards }
  cover: { type: file, default: "" }
  audiograms: { type: number, default: 3 }
  quotes: { type: number, default: 3 }
  least_seconds: { type: number, default: 15 }
  most_seconds: { type: number, default: 60 }
  subtitles: { type: file, default: "", description: "Your own SRT or VTT, in place of transcribing" }
  glossary: { type: list, default: [], description: "Names to spell right: NAME, or HEARD=NAME" }
  language: { type: text, default: "", description: "That of the recording, such as en; else it is found" }
  model: { type: text, default: "", description: "A Whisper checkpoint; else whisper-base" }
  transcriber: { type: text, default: "", description: "A provider to transcribe with, or auto" }
  captions: { type: text, default: words, description: "words, lines or none" }
  look: { type: text, default: "", description: "Of the captions: highlight, pop, boxed or plain" }
  style: { type: text, default: editorial }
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

  - name: episode
    skill: pipelines/podcast-repurpose/episode-director
    produces: episode
    with:
      recording: "{{ recording }}"
      source: "{{ source }}"
      show: "{{ show }}"
      title: "{{ title }}"
      speaker: "{{ speaker }}"
      cover: "{{ cover }}"
      audiograms: "{{ audiograms }}"
      quotes: "{{ quotes }}"
      least_seconds: "{{ least_seconds }}"
      most_seconds: "{{ most_seconds }}"
      profile: "{{ settings.profile }}"
      film:
        profile: instagram_feed
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        captions: { mode: "{{ captions }}", look: "{{ look }}" }
    review_focus:
      - The summary and the chapters say only what the episode says
      - Each audiogram and each quote makes sense alone

  - name: notes
    tool: deliver
    with: { files: "{{ recording.files }}", texts: "{{ episode.texts }}", report: "{{ episode.report }}" }

  - name: videos
    pipeline: cut
    each: "{{ episode.edits }}"
    with:
      source: "{{ source }}"
      edit: "{{ item }}"
      files: "{{ recording.files }}"
      report: "{{ dict(episode.report, clip=item.about) }}"
