include(image/image.cmake)
