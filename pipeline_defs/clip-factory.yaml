name: clip-factory
description: The best parts of a long recording as captioned vertical clips, each with a hook.
inputs:
  source: { type: file }
  count: { type: number, default: 12, description: The most clips to make }
  least_seconds: { type: number, default: 15 }
  most_seconds: { type: number, default: 60 }
  focus: { type: text, default: "", description: What the clips should be about. It needs a director }
  drop: { type: list, default: [], description: The numbers of clips to leave out }
  hooks: { type: bool, default: true, description: Shows each hook over its clip's first seconds }
  tighten: { type: bool, default: false, description: Removes long pauses and fillers }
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
      hesitations: "{{ tighten }}"

  - name: clips
    skill: pipelines/clip-factory/clips-director
    produces: clips
    with:
      recording: "{{ recording }}"
      source: "{{ source }}"
      count: "{{ count }}"
      least_seconds: "{{ least_seconds }}"
      most_seconds: "{{ most_seconds }}"
      focus: "{{ focus }}"
      drop: "{{ drop }}"
      hooks: "{{ hooks }}"
      tighten: "{{ tighten }}"
      reframe: "{{ reframe }}"
      profile: "{{ settings.profile }}"
      film:
        profile: tiktok
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        captions: { mode: "{{ captions }}", look: "{{ look }}" }
    review_focus:
      - Each clip makes sense to somebody who has heard nothing else
      - No hook promises what its clip does not say

  - name: videos
    pipeline: cut
    each: "{{ clips.edits }}"
    number: "{{ item.number }}"
    with:
      source: "{{ source }}"
      edit: "{{ item }}"
      files: "{{ recording.files }}"
      report: "{{ dict(clips.report, clip=item.about) }}"
