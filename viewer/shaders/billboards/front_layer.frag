// The colour and the opacity of the nearest see-through face.

flat in vec4 color;

out vec4 pixel;

void main() {
    pixel = color;
}
