//! The RPCs.

use std::sync::Arc;

use bayora_core::{Alternative, Contingency, DEFAULT_LEVEL, Error, Measure, fisher_test, similarity};
use tonic::{Request, Response, Status, Streaming};

use super::call::{Call, Replies, streaming, time_limit, unary};
use super::workers::Lane;
use super::{Shared, lists, upload};
use crate::convert::{catalog_info, choice, invalid, optional_choice, status};
use crate::v1::{self, enrichment_service_server::EnrichmentService};

pub(super) struct Service(pub(super) Arc<Shared>);

/// Replies for more would be over 4 MiB.
const MOST_TABLES: usize = 50_000;
const MOST_PAIRS: usize = 500_000;

impl Service {
    /// Runs a call that is one short job.
    async fn short<Q: Send + 'static, R: Send + 'static>(
        &self,
        method: &'static str,
        request: Request<Q>,
        work: fn(Q, &Call) -> Result<R, Status>,
    ) -> Result<Response<R>, Status> {
        let limit = time_limit(request.metadata());
        unary(&self.0, method, limit, |call| {
            self.0.workers.start(&Lane::Short, move || work(request.into_inner(), &call))
        })
        .await
    }
}

#[tonic::async_trait]
impl EnrichmentService for Service {
    type EnrichStream = Replies<v1::EnrichResponse>;
    type EnrichManyStream = Replies<v1::EnrichManyResponse>;
    type SampleStream = Replies<v1::SampleResponse>;

    async fn enrich(&self, request: Request<v1::EnrichRequest>) -> Result<Response<Self::EnrichStream>, Status> {
        streaming(&self.0, "Enrich", time_limit(request.metadata()), |call, sender| {
            lists::enrich(call, request.into_inner(), sender)
        })
    }

    async fn enrich_many(
        &self,
        request: Request<Streaming<v1::EnrichManyRequest>>,
    ) -> Result<Response<Self::EnrichManyStream>, Status> {
        streaming(&self.0, "EnrichMany", time_limit(request.metadata()), |call, sender| {
            lists::enrich_many(call, request.into_inner(), sender)
        })
    }

    async fn sample(&self, request: Request<v1::SampleRequest>) -> Result<Response<Self::SampleStream>, Status> {
        streaming(&self.0, "Sample", time_limit(request.metadata()), |call, sender| {
            lists::sample(call, request.into_inner(), sender)
        })
    }

    async fn fisher_test(
        &self,
        request: Request<v1::FisherTestRequest>,
    ) -> Result<Response<v1::FisherTestResponse>, Status> {
        self.short("FisherTest", request, test_tables).await
    }

    async fn similarity(
        &self,
        request: Request<v1::SimilarityRequest>,
    ) -> Result<Response<v1::SimilarityResponse>, Status> {
        self.short("Similarity", request, compare_terms).await
    }

    async fn list_catalogs(
        &self,
        request: Request<v1::ListCatalogsRequest>,
    ) -> Result<Response<v1::ListCatalogsResponse>, Status> {
        self.short("ListCatalogs", request, list_catalogs).await
    }

    async fn put_catalog(
        &self,
        request: Request<Streaming<v1::PutCatalogRequest>>,
    ) -> Result<Response<v1::PutCatalogResponse>, Status> {
        unary(&self.0, "PutCatalog", time_limit(request.metadata()), |call| {
            upload::put_catalog(call, request.into_inner())
        })
        .await
    }
}

fn test_tables(request: v1::FisherTestRequest, call: &Call) -> Result<v1::FisherTestResponse, Status> {
    if request.tables.len() > MOST_TABLES {
        return Err(invalid("tables", format!("more than {MOST_TABLES}, which is the limit")));
    }
    let alternative = choice("alternative", Alternative::ALL, request.alternative)?;
    let test = |(place, &v1::Counts { a, b, c, d }): (usize, &v1::Counts)| {
        call.control.cancel.check().map_err(status)?;
        let test = fisher_test(Contingency { a, b, c, d }, alternative, request.level.unwrap_or(DEFAULT_LEVEL));
        let test = test.map_err(|error| {
            if let Error::Limit(reason) = error { invalid(&format!("tables[{place}]"), reason) } else { status(error) }
        })?;
        let ratio = test.odds_ratio;
        let odds_ratio = (!ratio.estimate.is_nan()).then_some(ratio.estimate);
        Ok(v1::FisherResult {
            p_value: test.p_value,
            log10_p: test.log10_p,
            odds_ratio,
            ci_low: ratio.low,
            ci_high: ratio.high,
        })
    };
    Ok(v1::FisherTestResponse { results: request.tables.iter().enumerate().map(test).collect::<Result<_, Status>>()? })
}

fn compare_terms(request: v1::SimilarityRequest, call: &Call) -> Result<v1::SimilarityResponse, Status> {
    let others = if request.others.is_empty() { &request.terms } else { &request.others };
    if request.terms.len() * others.len() > MOST_PAIRS {
        return Err(invalid("terms", format!("more than {MOST_PAIRS} pairs, which is the limit")));
    }
    let (measure, catalog) = (
        optional_choice("measure", Measure::ALL, request.measure)?,
        call.shared.store.catalog(&request.catalog, request.filter)?,
    );
    let values = similarity(&catalog, &request.terms, others, measure, &call.control);
    let values = values.map_err(|error| {
        if let Error::Invalid { field, reason } = error { invalid(field, reason) } else { status(error) }
    })?;
    Ok(v1::SimilarityResponse { values, catalog: Some(catalog_info(&catalog)) })
}

fn list_catalogs(_: v1::ListCatalogsRequest, call: &Call) -> Result<v1::ListCatalogsResponse, Status> {
    let catalogs = call
        .shared
        .store
        .named()?
        .into_iter()
        .map(|entry| v1::NamedCatalog { name: entry.name, release: entry.release });
    Ok(v1::ListCatalogsResponse { catalogs: catalogs.collect() })
}
