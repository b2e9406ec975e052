name: read-recording
description: Gives a recording's sentences with their times, its pauses, and its transcript as files.
inputs:
  source: { type: file }
  subtitles: { type: file, default: "", description: "Your own SRT or VTT, in place of transcribing" }
  glossary: { type: list, default: [], description: "Names to spell right: NAME, or HEARD=NAME" }
  language: { type: text, default: "", description: "That of the recording, such as en; else it is found" }
  model: { type: text, default: "", description: "A Whisper checkpoint; else whisper-base" }
  transcriber: { type: text, default: "", description: "A provider to transcribe with, or auto" }
  needs_picture: { type: bool, default: false }
  needs_speech: { type: bool, default: true }
  hesitations: { type: bool, default: false, description: Writes down each "um" }
  word_times: { type: bool, default: false, description: Gives each sentence the times of its words }
stages:
  - name: about
    tool: describe
    with: { file: "{{ source }}", needs_picture: "{{ needs_picture }}", needs_sound: "{{ needs_speech }}" }

  - name: listened
    tool: listen
    work: "{{ about.seconds / 300 }}"
    with: { file: "{{ source }}", has_subtitles: "{{ subtitles != '' }}" }

  # A passage holds only its own sound, so no worker needs the whole recording.
  - name: heard
    tool: transcribe
    each: "{{ [] if transcriber else listened.passages }}"
    work: "{{ item.seconds / 14 }}"
    with: { file: "{{ item.file }}", model: "{{ model }}", language: "{{ language }}", hesitations: "{{ hesitations }}" }

  - name: bought
    capability: transcription
    each: "{{ listened.passages if transcriber else [] }}"
    with:
      file: "{{ item.file }}"
      seconds: "{{ item.seconds }}"
      language: "{{ language }}"
      provider: "{{ '' if transcriber == 'auto' else transcriber }}"

  - name: transcript
    tool: transcript
    with:
      source: "{{ source }}"
      about: "{{ about }}"
      listened: "{{ listened }}"
      heard: "{{ heard or bought }}"
      subtitles: "{{ subtitles or none }}"
      language: "{{ language }}"
      glossary: "{{ glossary }}"
      needs_speech: "{{ needs_speech }}"
      word_times: "{{ word_times }}"
