"""Every channel of every block of an exported scene must match Cycles' own render."""

import bpy

from stage import HEIGHT, WIDTH, Stage, add_box, add_light, add_object, add_shape, collection_of, link, surface


class AgainstCycles(Stage):
    def setUp(self):
        super().setUp()
        self.left = add_box(-2, 0, (0.7, 0.3, 0.2))
        self.middle = add_shape(bpy.ops.mesh.primitive_ico_sphere_add, (0.7, 0.7, 0.7), location=(0, 0.5, 1))
        self.right = add_box(2, -0.5, (0.2, 0.4, 0.7))

    def test_linked_lights_area_light_and_hdri(self):
        self.add_hdri().inputs["Rotation"].default_value = (0, 0, 1.1)
        self.background.inputs["Strength"].default_value = 0.4
        area = add_light("AREA", (-1, -2, 4), (0.4, 0, 0), energy=120, shape="RECTANGLE", size=2, size_y=1)
        link(area, exclude=[self.left])
        link(add_light("POINT", (0, -3, 2), energy=300, color=(0.2, 1, 0.2)), include=[self.middle])
        spot = add_light("SPOT", (0, -4, 4), (0.8, 0, 0), energy=700, color=(1, 0.3, 0.1), spot_size=1.2)
        nested = collection_of(self.left)
        nested.children.link(collection_of(self.right, self.middle))
        link(spot, include=[nested], exclude=[self.middle])
        self.assert_matches_cycles()

    def test_lamps_with_a_size_are_unseen_and_block_nothing(self):
        add_light("AREA", (-2, -2, 1.5), (0.5, 0.3, 0), energy=30, shape="DISK", size=1.5, color=(1, 0.5, 0.3))
        add_light("AREA", (2, -2, 1.5), (2, 0, 0.4), energy=30, shape="ELLIPSE", size=0.8, size_y=1.6)
        add_light("AREA", (0, 0, 3), energy=60, shape="SQUARE", size=1, size_y=3).scale = (-3, 2, 0.5)
        add_light("POINT", (0, -2, 1), energy=40, shadow_soft_size=0.3, use_soft_falloff=False)
        self.assert_matches_cycles()

    def test_sun_and_spot(self):
        add_light("SUN", (0, 0, 0), (0.7, 0.4, 0), energy=0.5, angle=0, color=(1, 0.8, 0.6))
        add_light("SPOT", (0, -2, 4), (0.2, 0, 0), energy=400, spot_size=1.3, spot_blend=0.6)
        if bpy.app.version >= (4, 5):
            add_light(
                "POINT", (-3, -2, 2), energy=5, exposure=1, normalize=False, use_temperature=True, temperature=3e3
            )
        self.assert_matches_cycles()

    def test_what_is_rendered_and_not_what_the_viewport_shows(self):
        self.background.inputs["Strength"].default_value = 10
        self.left.hide_render = True
        self.middle.hide_set(True)
        self.right.hide_viewport = True
        self.right.modifiers.new("Round", "SUBSURF").levels = 0
        text = add_object("Text", bpy.data.curves.new("Text", "FONT"), (-3, -2, 0.3), body="Ab", size=2, extrude=0.1)
        text.data.materials.append(self.left.active_material)
        bpy.context.view_layer.objects.active = self.floor
        bpy.ops.object.mode_set(mode="EDIT")
        self.assert_matches_cycles()
        self.assertEqual(self.floor.mode, "EDIT")
        self.assertTrue(self.middle.hide_get() and self.right.hide_viewport and not self.left.hide_viewport)
        self.assertEqual(self.right.modifiers["Round"].levels, 0)

    def test_instances_and_a_linked_emitter(self):
        self.background.inputs["Strength"].default_value = 4
        copies = [add_object("Copy", None, (x, -2, 0)) for x in (0.5, 3.5)]
        for copy in copies:
            copy.instance_type, copy.instance_collection = "COLLECTION", collection_of(self.left)
            copy.scale = (1, 0.5, 0.7)
        panel = add_shape(bpy.ops.mesh.primitive_plane_add, (0, 0, 0), location=(0, -4, 6))
        surface(panel.active_material, "ShaderNodeEmission").inputs["Strength"].default_value = 20
        link(panel, include=[copies[0], self.middle])
        self.assert_matches_cycles()

    def test_depth_of_field_upright_with_a_packed_8_bit_sky(self):
        mapping = self.add_hdri("sky.png")
        mapping.vector_type, mapping.inputs["Rotation"].default_value = "TEXTURE", (0, 0, 2)
        self.texture.image.pack()
        self.scene.render.resolution_x, self.scene.render.resolution_y = HEIGHT, WIDTH
        dof = self.scene.camera.data.dof
        dof.use_dof, dof.aperture_fstop, dof.focus_object = True, 0.1, add_object("Focus", None, (3, -4, 2))
        self.assert_matches_cycles()

    def test_orthographic_camera(self):
        self.add_hdri()
        camera = self.scene.camera.data
        camera.type, camera.sensor_fit, camera.ortho_scale = "ORTHO", "VERTICAL", 5
        self.assert_matches_cycles()

    def test_exposure_and_view_transform(self):
        self.add_hdri()
        self.scene.view_settings.view_transform, self.scene.view_settings.exposure = "Standard", -1.5
        self.assert_matches_cycles(".png")
