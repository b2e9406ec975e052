name: read-reference
description: Gives how fast a video cuts and speaks, from its opening to its ending.
inputs:
  source: { type: file }
stages:
  - name: about
    tool: describe
    with: { file: "{{ source }}", needs_picture: true }

  - name: recording
    pipeline: read-recording
    needs: [about]
    with: { source: "{{ source }}", needs_speech: false }

  - name: shots
    tool: shots
    each: "{{ about.minutes }}"
    with: { file: "{{ source }}", from: "{{ item[0] }}", to: "{{ item[1] }}" }

  - name: pacing
    tool: pacing
    with: { recording: "{{ recording }}", shots: "{{ shots }}" }
