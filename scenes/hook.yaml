description: A headline over the first seconds of a clip.
params:
  text: text
  position: { type: position, default: top }
ornament: none
layers:
  - type: text
    text: "{{ text }}"
    font: strong
    size: "{{ 62 if shape == 'tall' else 56 }}"
    position: "{{ position }}"
    align: center
    width: "{{ '60%' if shape == 'wide' else '78%' }}"
    height: "{{ '290px' if shape == 'tall' else '210px' }}"
    background: accent
    enter: none
    exit: fade
