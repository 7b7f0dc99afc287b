#include "import/gltf/demand/survey.h"

#include "import/gltf/accessor.h"
#include "import/gltf/buffer.h"

static double read_meshopt_bytes(Outline *outline, uint32_t view) {
    double count = 0, stride = 0, packed = INFINITY;
    FOR_EACH_MEMBER(&outline->skim, member) {
        if (skim_key_is(&outline->skim, "count"))
            count = outline_amount(outline);
        else if (skim_key_is(&outline->skim, "byteStride"))
            stride = outline_amount(outline);
        else if (skim_key_is(&outline->skim, "byteLength"))
            packed = outline_amount(outline);
    }
    double bytes = count <= UINT32_MAX && stride <= UINT32_MAX ? count * stride : 0;
    if (floor(bytes / MAX_MESHOPT_RATIO) > packed)
        json_set_error(json_item(document_list(outline->document, "bufferViews"), view),
                       "its %.0f bytes cannot hold the %.0f that it declares", packed, bytes);
    return bytes;
}

static double read_decompressed_bytes(Outline *outline, uint32_t view) {
    double bytes = 0;
    FOR_EACH_MEMBER(&outline->skim, extension)
        if (document_ok(outline->document) &&
            (skim_key_is(&outline->skim, EXT_MESHOPT) || skim_key_is(&outline->skim, KHR_MESHOPT)))
            bytes = fmax(bytes, read_meshopt_bytes(outline, view));
    return bytes;
}

bool survey_views(Survey *survey) {
    Outline *outline = &survey->outline;
    Skim *skim = outline_skim(outline, LIST_VIEWS);
    double sum = 0;
    FOR_EACH_ITEM(skim, view) {
        double length = 0, decompressed = 0;
        FOR_EACH_MEMBER(skim, member) {
            if (skim_key_is(skim, "byteLength"))
                length = outline_amount(outline);
            else if (skim_key_is(skim, "extensions"))
                decompressed = read_decompressed_bytes(outline, view.count - 1);
        }
        survey->view_bytes[view.count - 1] = saturated(length > decompressed ? length : decompressed);
        sum += decompressed;
    }
    return document_ok(outline->document) &&
           list_within(outline->document, "bufferViews", sum, MAX_MESHOPT_BYTES, "decompressed bytes");
}

static AccessorDemand read_accessor(Survey *survey) {
    Outline *outline = &survey->outline;
    Skim *skim = &outline->skim;
    double count = 0;
    uint32_t view = NO_INDEX;
    char type[SKIM_TEXT_SIZE];
    type[0] = '\0';
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "count"))
            count = outline_amount(outline);
        else if (skim_key_is(skim, "type"))
            skim_text(skim, type);
        else if (skim_key_is(skim, "bufferView"))
            view = outline_index(outline, LIST_VIEWS);
    }
    double most = view == NO_INDEX ? (double)MAX_IMPLICIT_COUNT : survey->view_bytes[view];
    return (AccessorDemand){saturated(count), (uint8_t)accessor_type_width(type), .has_view = view != NO_INDEX,
                            .is_plausible = count <= most};
}

bool survey_accessors(Survey *survey) {
    Skim *skim = outline_skim(&survey->outline, LIST_ACCESSORS);
    double sum = 0;
    FOR_EACH_ITEM(skim, accessor) {
        survey->accessors[accessor.count - 1] = read_accessor(survey);
        sum += number_count(survey, accessor.count - 1);
    }
    return list_within(survey->outline.document, "accessors", sum, MAX_ACCESSOR_NUMBERS, "numbers");
}

bool survey_long_accessors(const Survey *survey) {
    Json list = document_list(survey->outline.document, "accessors");
    for (uint32_t i = 0; i < survey->outline.counts[LIST_ACCESSORS]; i++) {
        AccessorDemand accessor = survey->accessors[i];
        if (accessor.is_plausible && accessor.count > MAX_ACCESSOR_COUNT)
            return json_fail(json_item(list, i), "its elements are past the limit of %d", MAX_ACCESSOR_COUNT);
        bool is_implicit = !accessor.has_view && accessor.count > survey->longest_in_draco;
        if (is_implicit && !accessor.is_plausible)
            return accessor_check_implicit(json_item(list, i), accessor.count);
    }
    return true;
}
