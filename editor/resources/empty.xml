<scene version="3.0.0">
</scene>
