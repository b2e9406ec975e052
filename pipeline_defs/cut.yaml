name: cut
description: Makes the video of one edit of a recording, with its captions and a camera that follows the speaker.
inputs:
  source: { type: file }
  edit: { type: data }
  files: { type: data, description: The recording's transcripts }
  report: { type: data, default: {} }
stages:
  - name: faces
    tool: faces
    each: "{{ edit.watch }}"
    work: "{{ (item[1] - item[0]) / 6 }}"
    with: { file: "{{ source }}", from: "{{ item[0] }}", to: "{{ item[1] }}" }

  - name: film
    tool: dress
    with:
      film: "{{ edit.film }}"
      span: "{{ edit.span }}"
      aspect: "{{ edit.aspect }}"
      transcript: "{{ files['transcript.vtt'] if files else none }}"
      seen: "{{ faces }}"

  - name: video
    pipeline: template
    with: { film: "{{ film }}", report: "{{ report }}", files: "{{ files }}" }
